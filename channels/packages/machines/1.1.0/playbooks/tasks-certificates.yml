- name: Read the certificates
  read_certificates:
    files: "{{ certificate_files }}"
    address: "{{ inventory_hostname }}"
    servers: "{{ certificate_servers }}"
    unfinished: "{{ renewal_file }}"
  register: certificates

- name: Report when they expire
  ansible.builtin.set_stats:
    per_host: true
    aggregate: false
    data:
      expires: "{{ certificates.expires }}"
      authority_expires: "{{ certificates.authority_expires }}"
